package main

import (
	"fmt"
	"regexp"
	"slices"

	"radlabel/engine"
)

const apache = "under the Apache License 2.0, which is in LICENSE.txt."

// sources holds the terms of each encoder and data set, by how a model's card names it.
var sources = []struct{ pattern, terms string }{
	{`(^|/)all-MiniLM-L(6|12)-v2$`, "Fine-tuned from the encoder of the Sentence Transformers project, " + apache},
	{`(^|/)bert-base-cased$`, "Fine-tuned from Google's BERT, " + apache},
	{`(^|/)biobert-base-cased-v1\.2$`, "Fine-tuned from BioBERT (DMIS Lab, Korea University), " + apache},
	{`^\d+ model-written, model-labelled reports and \d+ single findings$`, "RadLabel's own fictional reports, " + apache},
	{
		`^\d+ reports of Kim et al\., PLOS ONE 2019`,
		"Kim, Zhu, Obeid and Lenert, PLOS ONE 2019, doi:10.1371/journal.pone.0212778, under the Creative Commons Attribution " +
			"licence (https://creativecommons.org/licenses/by/4.0/). The labels are ours. The reports themselves are not in this package.",
	},
}

// modelNotices covers the built-in model and any that is added. A licence file stands for all that is not in sources.
func modelNotices(added, licence string) ([]notice, error) {
	builtIn, err := modelNotice("", false)
	if err != nil || added == "" {
		return []notice{builtIn}, err
	}
	n, err := modelNotice(added, licence != "")
	if err == nil && licence != "" {
		var given notice
		given, err = fileNotice(n.name, "its own terms", licence)
		n.texts = append(n.texts, given.texts...)
	}
	return []notice{builtIn, n}, err
}

func modelNotice(model string, hasLicence bool) (notice, error) {
	card, err := engine.DescribeModel(model)
	if err != nil {
		return notice{}, err
	}
	n := notice{name: "Model " + card.Name + ", with its encoder and data sets"}
	for _, c := range card.Categories {
		for _, source := range append([]string{c.Base}, c.Data...) {
			t := text{source, termsOf(source)}
			if t.body == "" && !hasLicence {
				return n, fmt.Errorf("the model %s was made from %q, whose licence is not known: name a file of its terms with MODEL_LICENCE=", card.Name, source)
			}
			if t.body != "" && !slices.Contains(n.texts, t) {
				n.texts = append(n.texts, t)
			}
		}
	}
	return n, nil
}

func termsOf(source string) string {
	for _, s := range sources {
		if regexp.MustCompile(s.pattern).MatchString(source) {
			return s.terms
		}
	}
	return ""
}
