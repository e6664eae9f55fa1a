package terms

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"radlabel/engine/internal/corpus"
	"radlabel/resources"
)

func TestAffirmedWords(t *testing.T) {
	for _, c := range [][2]string{
		{"No hydrocephalus or mass. Small meningioma.", "small meningioma"},
		{"No bleed, shift or 1.5 cm mass, but there is an old infarct", "old infarct"},
		{"Infarct without haemorrhage; atrophy", "infarct atrophy"},
		{"No bleed.Atrophy", "atrophy"},
		{"No bleed\nAtrophy", "atrophy"},
		{"No bleed\r\nangiography: stenosis", "angiography stenosis"},
		{"There is no evidence of acute intracranial haemorrhage or midline\nshift. Cyst.", "cyst"},
		{"NO BLEED OR\nMASS", ""},
		{"Cyst. Hydrocephalus is not seen. Oedema is absent.", "cyst"},
		{"The haematoma is no longer visible", ""},
		{"Hydrocephalus: no.\nMass: none\nBleed: No\nCyst: yes", "cyst"},
		{"The mass does not enhance", "mass"},
		{"Cyst with no oedema seen", "cyst"},
		{"No significant change in the meningioma", "meningioma"},
		{"Metastasis cannot be excluded. Abscess is excluded.", "metastasis"},
		{"The collection has not resolved", "collection"},
		{"Non-enhancing 12 mm T2 lesion at C5, 3x4cm, ACC123456", "t2 lesion c5"},
		{"Cyst, cysts and a cyst", "cyst"},
		{"\xff… œdème", "œdème"},
		{"", ""},
	} {
		x := NewIndex([]string{c[0]})
		var got, want []int32
		got = append(got, x.texts[0]...)
		for w := range strings.FieldsSeq(c[1]) {
			id, ok := x.ids[fold(w)]
			if !ok || !x.Affirms(0, w) {
				id = -1
			}
			want = append(want, id)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q affirms %q, want %q", c[0], x.Distinctive([]int{0}, 99), c[1])
		}
	}
}

func TestFold(t *testing.T) {
	keys := map[string]bool{}
	for _, same := range []string{
		"haemorrhage Hemorrhages", "oedema edema", "tumours tumor", "metastasis metastases", "mass masses", "sinus sinuses",
		"sinusitis", "artery arteries", "focus foci", "fistula fistulae", "grey gray", "centre centers", "localised localized",
	} {
		words := strings.Fields(same)
		key := fold(words[0])
		if other := fold(words[len(words)-1]); other != key || keys[key] {
			t.Errorf("%s fold to %s and %s", same, key, other)
		}
		keys[key] = true
	}
}

var few = []string{
	"Left frontal meningioma. Mild atrophy.",
	"Right parietal meningiomas. Mild sinusitis.",
	"Left frontal infarct. Mild atrophy. No meningioma.",
	"Meningioma of the falx. Mild sinusitis.",
	"Mild MCA stenosis.",
	"No abnormality.",
}

func TestSimilar(t *testing.T) {
	x := NewIndex(few)
	plain, stressed := x.Similar(0, nil), x.Similar(0, []string{"Meningiomas,", "stenosis", "unheard"})
	if plain[0] < 0.999 || plain[2] <= plain[1] || plain[5] != 0 {
		t.Errorf("plain: %v", plain)
	}
	if stressed[1] <= stressed[2] || stressed[4] > plain[4] {
		t.Errorf("stressed: %v", stressed)
	}
	if got := x.Similar(5, nil); !slices.Equal(got, make([]float32, len(few))) {
		t.Errorf("a text that affirms nothing: %v", got)
	}
}

func TestDistinctive(t *testing.T) {
	x := NewIndex(few)
	if got := x.Distinctive([]int{0, 1, 3}, 2); !slices.Equal(got, []string{"meningioma", "sinusitis"}) {
		t.Errorf("meningiomas: %q", got)
	}
	if got := x.Distinctive([]int{4}, 2); !slices.Equal(got, []string{"MCA", "stenosis"}) {
		t.Errorf("one text: %q", got)
	}
	if got := slices.Concat(x.Distinctive(nil, 3), NewIndex(nil).Distinctive(nil, 3)); len(got) > 0 {
		t.Errorf("no members: %q", got)
	}
}

// reports deals the corpus's sentences into n texts of about 100 words.
func reports(t testing.TB, n int) []string {
	set, err := corpus.Read(resources.Corpus, "corpus/train")
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	texts := make([]string, n)
	for i := range texts {
		words := []string{fmt.Sprintf("ACC%07d", i)}
		for len(words) < 100 {
			sentences := set.Reports[random.IntN(len(set.Reports))].Sentences
			words = append(words, strings.Fields(sentences[random.IntN(len(sentences))].Text)...)
		}
		texts[i] = strings.Join(words, " ")
	}
	return texts
}

func TestIndexIsTheSameOnAnyNumberOfCores(t *testing.T) {
	texts := reports(t, 500)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := NewIndex(texts)
	runtime.GOMAXPROCS(7)
	if !reflect.DeepEqual(one, NewIndex(texts)) {
		t.Error("the indexes differ")
	}
}

func BenchmarkIndex(b *testing.B) {
	texts := reports(b, 130_000)
	x := NewIndex(texts)
	members := rand.New(rand.NewPCG(1, 2)).Perm(len(texts))[:10_000]
	for name, do := range map[string]func(){
		"New":         func() { NewIndex(texts) },
		"Similar":     func() { x.Similar(7, []string{"infarct"}) },
		"Distinctive": func() { x.Distinctive(members, 5) },
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				do()
			}
		})
	}
}
