package main

import (
	"context"
	"errors"
	"fmt"

	"radlabel/engine"
)

type doctorVerb struct{}

func (doctorVerb) Run(ctx context.Context) (err error) {
	findings := engine.Doctor(ctx)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	for _, f := range findings {
		fmt.Printf("%-11s%s\n", f.Subject, f.Text)
		if f.Failed {
			err = errors.New("this copy of RadLabel does not work on this computer")
		}
	}
	return err
}
