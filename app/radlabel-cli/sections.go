package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"radlabel/engine"
)

// minHeadingReports keeps one-off text, which could be a name, out of --list-headings.
const minHeadingReports = 5

type sectionsVerb struct {
	inputFlags
	Output string `short:"o" required:"" placeholder:"OUT" help:"The file to write: .xlsx, .csv or .jsonl."`
	sectionFlags

	ListHeadings   bool     `group:"Teaching" help:"Print the common headings that no rule knows."`
	AddSection     []string `group:"Teaching" placeholder:"NAME" sep:"none" help:"Add a section of your own."`
	Heading        []string `group:"Teaching" placeholder:"SECTION=PHRASE" sep:"none" help:"Give a heading to a section; repeat it for more."`
	Pattern        []string `group:"Teaching" placeholder:"SECTION=REGEX" sep:"none" help:"The same, by a regular expression."`
	Learn          bool     `group:"Teaching" help:"Learn this file's way of writing first."`
	WithoutFeature []string `group:"Teaching" placeholder:"GROUP" help:"Learn without words, orthography, boundaries, cosine, headings or position."`
	SaveSectioner  string   `group:"Teaching" placeholder:"FILE" help:"Save the rules and what was learnt, for --sectioner."`
}

func (v sectionsVerb) Run(ctx context.Context, out *console) error {
	export := engine.ExportOptions{Path: v.Output, SectionColumns: true}
	if err := v.check(export); err != nil {
		return err
	}
	sectioner, err := v.openSectioner()
	if err != nil {
		return err
	}
	in, err := v.open(ctx, out)
	if err != nil {
		return err
	}
	defer in.Close()
	if v.ListHeadings {
		if err := listHeadings(ctx, sectioner, in, out); err != nil {
			return err
		}
	}
	if sectioner, err = v.teach(ctx, sectioner, in, out); err != nil {
		return err
	}
	exported, err := in.Export(ctx, engine.Pipeline{Sectioner: sectioner}, export, out.progress)
	if err == nil {
		out.exported(v.Output, exported)
	}
	return err
}

func (v sectionsVerb) check(export engine.ExportOptions) error {
	if len(v.WithoutFeature) > 0 && !v.Learn {
		return errors.New("--without-feature needs --learn")
	}
	if err := export.Check(v.In, v.Sectioner); err != nil || v.SaveSectioner == "" {
		return err
	}
	if !strings.EqualFold(filepath.Ext(v.SaveSectioner), engine.SectionerExtension) { // so it is never the output either
		return fmt.Errorf("cannot write %s: a sectioner's name must end in %s", v.SaveSectioner, engine.SectionerExtension)
	}
	return engine.CheckOutput(v.SaveSectioner, v.In)
}

// openSectioner opens the sectioner, with the settings that the flags add to its own.
func (v sectionsVerb) openSectioner() (*engine.Sectioner, error) {
	sectioner, err := engine.OpenSectioner(v.options())
	if err != nil {
		return nil, err
	}
	settings := sectioner.Settings()
	for _, name := range v.AddSection {
		settings.Sections = append(settings.Sections, engine.SectionDefinition{Name: name})
	}
	if err := addRules("--heading", v.Heading, settings.Assign); err != nil {
		return nil, err
	}
	if err := addRules("--pattern", v.Pattern, settings.AddPattern); err != nil {
		return nil, err
	}
	for _, name := range v.WithoutFeature {
		if group := engine.SectionFeatureGroup(name); !slices.Contains(settings.FeaturesOff, group) {
			settings.FeaturesOff = append(settings.FeaturesOff, group)
		}
	}
	return sectioner.WithSettings(settings)
}

func addRules(flag string, values []string, add func(rule, section string) error) error {
	for _, value := range values {
		section, rule, ok := strings.Cut(value, "=")
		if !ok {
			return fmt.Errorf("%s %q names no section: write it like impression=Verdict", flag, value)
		}
		if err := add(rule, strings.TrimSpace(section)); err != nil {
			return fmt.Errorf("%s: %w", flag, err)
		}
	}
	return nil
}

func listHeadings(ctx context.Context, sectioner *engine.Sectioner, in *engine.Input, out *console) error {
	headings, err := sectioner.UnknownHeadings(in.Reports(ctx))
	if err != nil {
		return err
	}
	headings = slices.DeleteFunc(headings, func(h engine.UnknownHeading) bool { return h.Reports < minHeadingReports })
	out.say("Headings that no rule knows, in %d reports or more: %d.", minHeadingReports, len(headings))
	for _, h := range headings {
		fmt.Printf("%q in %d reports, read as %s\n", h.Text, h.Reports, h.Guess)
	}
	return nil
}

// teach learns and saves, as far as the flags ask.
func (v sectionsVerb) teach(ctx context.Context, sectioner *engine.Sectioner, in *engine.Input, out *console) (*engine.Sectioner, error) {
	if v.Learn {
		learnt, lesson, err := sectioner.Learn(ctx, engine.SectionLearnOptions{Reports: in.Reports(ctx)}, out.progress)
		if err != nil {
			return nil, err
		}
		if out.say("%s", lesson); lesson.Used == 0 && len(v.WithoutFeature) == 0 {
			out.say("Going on with the sectioner as it was. --list-headings shows the headings that no rule knows.")
		}
		sectioner = learnt
	}
	if v.SaveSectioner != "" {
		if err := sectioner.Save(v.SaveSectioner); err != nil {
			return nil, err
		}
		out.say("Saved the sectioner as %s.", v.SaveSectioner)
	}
	return sectioner, nil
}
