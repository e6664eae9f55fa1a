// Command notices prints the licences of all that is built into the programs, and fails if one is missing.
// Run it in the repository's root.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"strings"
)

// notice holds the terms of one part.
type notice struct {
	name  string
	texts []text
}

// text is a licence, and where it comes from.
type text struct{ origin, body string }

func main() {
	system := flag.String("os", "linux", "the system that the programs are for")
	crate := flag.String("crate", "", "the folder of the Rust tokenizer, if it is linked")
	model := flag.String("model", "", "a .radmodel file that the package adds")
	licence := flag.String("model-licence", "", "a file with that model's terms")
	flag.Parse()
	log.SetFlags(0)

	models, modelsErr := modelNotices(*model, *licence)
	modules, modulesErr := goNotices(*system, *crate != "")
	crates, cratesErr := rustNotices(*crate)
	err := errors.Join(modelsErr, modulesErr, cratesErr)
	if err == nil {
		err = write(os.Stdout, slices.Concat(models, modules, crates))
	}
	if err != nil {
		log.Fatal(err)
	}
}

// write prints a text that several parts share only once.
func write(w io.Writer, notices []notice) (faults error) {
	var out strings.Builder
	out.WriteString("RadLabel is under the Apache License 2.0, which is in LICENSE.txt. It holds these parts, each under its own terms.\n\n")
	for _, n := range notices {
		fmt.Fprintf(&out, "  %s\n", n.name)
	}
	printed := map[string]string{}
	for _, n := range notices {
		fmt.Fprintf(&out, "\n%s\n%s\n", strings.Repeat("=", 100), n.name)
		if !slices.ContainsFunc(n.texts, func(t text) bool { return strings.TrimSpace(t.body) != "" }) {
			faults = errors.Join(faults, fmt.Errorf("no licence was found for %s", n.name))
		}
		for _, t := range n.texts {
			body := strings.Trim(strings.ReplaceAll(t.body, "\r\n", "\n"), "\n")
			key := strings.Join(strings.Fields(body), " ")
			if first, ok := printed[key]; ok && len(key) > 500 {
				body = "The same text as " + first + "."
			}
			printed[key] = cmp.Or(printed[key], t.origin+" of "+n.name)
			fmt.Fprintf(&out, "\n--- %s ---\n\n%s\n", t.origin, body)
		}
	}
	if faults == nil {
		_, faults = io.WriteString(w, out.String())
	}
	return faults
}
