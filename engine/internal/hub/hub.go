// Package hub downloads a BERT folder from Hugging Face. It is the only part of
// RadLabel that goes online, and it sends nothing but the names of files.
package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Client speaks to one hub, through the proxy that HTTPS_PROXY names, if any.
type Client struct {
	Endpoint string
	Patience time.Duration // with a connection that brings nothing
	Pause    time.Duration // before another try
}

// New returns a client for Hugging Face, or for the mirror that HF_ENDPOINT names.
func New() Client {
	return Client{Endpoint: cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), Patience: 2 * time.Minute, Pause: 2 * time.Second}
}

var namePattern = regexp.MustCompile(`^\w[\w.-]*/\w[\w.-]*$`)

// IsName says whether name has the form of a hub's, OWNER/MODEL.
func IsName(name string) bool { return namePattern.MatchString(name) }

// file is one file of a model, as the hub describes it.
type file struct {
	name, url string
	size      int64
	hash      string // a SHA-256, or git's SHA-1 for a small file
}

const maxFileBytes = 4 << 30

var errMissing = errors.New("there is no such model, or it is not a BERT")

// Fetch downloads a model into dir, and tells of the bytes done and in all. It
// keeps what an earlier call left there, as far as that is right.
func (c Client) Fetch(ctx context.Context, name, dir string, tell func(done, total int64)) error {
	files, err := c.list(ctx, name)
	if err != nil {
		return err
	}
	if err = os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	var done, total int64
	for _, f := range files {
		total += f.size
	}
	for _, f := range files {
		if err = c.download(ctx, f, filepath.Join(dir, f.name), func(n int64) { tell(done+n, total) }); err != nil {
			return fmt.Errorf("%s: %w", f.name, err)
		}
		done += f.size
	}
	return nil
}

// list finds the files that make up a BERT folder. The weights come last, so that a folder with weights is whole.
func (c Client) list(ctx context.Context, name string) (files []file, err error) {
	for _, part := range []struct {
		choices  []string
		optional bool
	}{
		{choices: []string{"config.json"}},
		{choices: []string{"tokenizer_config.json"}, optional: true},
		{choices: []string{"tokenizer.json", "vocab.txt"}},
		{choices: []string{"model.safetensors", "pytorch_model.bin"}},
	} {
		var f file
		for _, choice := range part.choices {
			if f, err = c.describe(ctx, name, choice); !errors.Is(err, errMissing) {
				break
			}
		}
		if err == nil {
			files = append(files, f)
		} else if !part.optional || !errors.Is(err, errMissing) {
			return nil, err
		}
	}
	return files, nil
}

func (c Client) describe(ctx context.Context, model, name string) (file, error) {
	ctx, cancel := context.WithTimeout(ctx, c.Patience)
	defer cancel()
	f := file{name: name, url: strings.TrimRight(c.Endpoint, "/") + "/" + model + "/resolve/main/" + name}
	request, err := http.NewRequestWithContext(ctx, http.MethodHead, f.url, nil)
	if err != nil {
		return f, err
	}
	// A large file lies on another host. Its hash and size come with the redirection, and that host's ETag is not the hash.
	client := http.Client{CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if next.Response.Header.Get("X-Linked-Size") != "" || len(via) >= 10 {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	response, err := client.Do(request)
	if err != nil {
		return f, fmt.Errorf("the hub cannot be reached (%w)", errors.Unwrap(err))
	}
	defer response.Body.Close()
	if err = refusal(response); err != nil {
		return f, err
	}
	header := response.Header
	f.hash = strings.Trim(strings.TrimPrefix(cmp.Or(header.Get("X-Linked-Etag"), header.Get("ETag")), "W/"), `"`)
	f.size, err = strconv.ParseInt(cmp.Or(header.Get("X-Linked-Size"), header.Get("Content-Length")), 10, 64)
	switch {
	case err != nil || f.size < 0 || f.hasher() == nil:
		return f, fmt.Errorf("the hub gave no size and hash for %s; a proxy's page may have answered in its place", name)
	case f.size > maxFileBytes:
		return f, fmt.Errorf("%s is larger than 4 GB", name)
	}
	return f, nil
}

var errRefused = errors.New("the hub, or a proxy on the way, refused it")

func refusal(response *http.Response) error {
	switch code := response.StatusCode; {
	case code < http.StatusBadRequest:
		return nil
	case code == http.StatusNotFound:
		return errMissing
	case slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusProxyAuthRequired}, code):
		return fmt.Errorf("%w (%s)", errRefused, response.Status)
	}
	return fmt.Errorf("the hub answered %s", response.Status)
}
