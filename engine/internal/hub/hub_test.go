package hub

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

var weights = bytes.Repeat([]byte("0123456789abcdef"), 1<<16)

// fakeHub answers as Hugging Face does: small files with git's hash, and the weights by redirection.
type fakeHub struct {
	send func(w http.ResponseWriter, r *http.Request, try int) // the weights

	mu     sync.Mutex
	ranges []string
}

func sendWhole(w http.ResponseWriter, r *http.Request, _ int) {
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(weights))
}

func sendAQuarter(w http.ResponseWriter) {
	w.Header().Set("Content-Length", strconv.Itoa(len(weights)))
	_, _ = w.Write(weights[:len(weights)/4])
}

func (h *fakeHub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch path.Base(r.URL.Path) {
	case "config.json", "vocab.txt":
		w.Header().Set("ETag", `"ce013625030ba8dba906f756967f9e9ca394464a"`) // git hash-object of "hello\n"
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader("hello\n"))
	case "pytorch_model.bin":
		w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, sha256.Sum256(weights)))
		w.Header().Set("X-Linked-Size", strconv.Itoa(len(weights)))
		http.Redirect(w, r, "/store", http.StatusFound)
	case "store":
		h.mu.Lock()
		h.ranges = append(h.ranges, r.Header.Get("Range"))
		try := len(h.ranges)
		h.mu.Unlock()
		h.send(w, r, try)
	default:
		http.NotFound(w, r)
	}
}

func serve(t *testing.T, h http.Handler) Client {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return Client{Endpoint: server.URL, Patience: time.Minute}
}

func quiet(_, _ int64) {}

func wantWhole(t *testing.T, dir string, err error) {
	t.Helper()
	got, _ := os.ReadFile(filepath.Join(dir, "pytorch_model.bin"))
	if entries, _ := os.ReadDir(dir); err != nil || !bytes.Equal(got, weights) || len(entries) != 3 {
		t.Errorf("error %v, %d bytes of weights, files %v", err, len(got), entries)
	}
}

func TestAWholeFolderIsNotFetchedAgain(t *testing.T) {
	h, dir := &fakeHub{send: sendWhole}, t.TempDir()
	c := serve(t, h)
	for range 2 {
		var done, total int64
		wantWhole(t, dir, c.Fetch(t.Context(), "a/b", dir, func(d, all int64) { done, total = d, all }))
		if want := int64(len(weights) + 12); done != want || total != want {
			t.Errorf("progress ended at %d of %d", done, total)
		}
	}
	if len(h.ranges) != 1 {
		t.Errorf("asked for %v", h.ranges)
	}
}

func TestABrokenConnectionIsResumed(t *testing.T) {
	for name, after := range map[string]func(*http.Request){
		"dropped": func(*http.Request) {},
		"stalled": func(r *http.Request) { <-r.Context().Done() },
	} {
		t.Run(name, func(t *testing.T) {
			h, dir := &fakeHub{send: func(w http.ResponseWriter, r *http.Request, try int) {
				if try > 1 {
					sendWhole(w, r, try)
					return
				}
				sendAQuarter(w)
				_ = http.NewResponseController(w).Flush()
				after(r)
			}}, t.TempDir()
			c := serve(t, h)
			c.Patience = 2 * time.Second
			wantWhole(t, dir, c.Fetch(t.Context(), "a/b", dir, quiet))
			if !slices.Equal(h.ranges, []string{"bytes=0-", "bytes=262144-"}) {
				t.Errorf("asked for %v", h.ranges)
			}
		})
	}
}

func TestAStoppedDownloadGoesOnLater(t *testing.T) {
	for name, resend := range map[string]func(http.ResponseWriter, *http.Request, int){
		"with ranges": sendWhole,
		"without":     func(w http.ResponseWriter, _ *http.Request, _ int) { _, _ = w.Write(weights) },
	} {
		t.Run(name, func(t *testing.T) {
			h, dir := &fakeHub{send: resend}, t.TempDir()
			c := serve(t, h)
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			err := c.Fetch(ctx, "a/b", dir, func(done, _ int64) {
				if done > 12 {
					stop()
				}
			})
			if !errors.Is(err, context.Canceled) {
				t.Fatalf("got %v", err)
			}
			wantWhole(t, dir, c.Fetch(t.Context(), "a/b", dir, quiet))
			if h.ranges[1] == "bytes=0-" {
				t.Error("it started again")
			}
		})
	}
}

func TestAFailureNamesItsCauseAndLeavesNoWeights(t *testing.T) {
	for want, h := range map[string]http.Handler{
		"does not match the hub's hash": &fakeHub{send: func(w http.ResponseWriter, _ *http.Request, _ int) { _, _ = w.Write(bytes.ToUpper(weights)) }},
		"keeps failing":                 &fakeHub{send: func(w http.ResponseWriter, _ *http.Request, _ int) { sendAQuarter(w) }},
		"refused it (401":               &fakeHub{send: func(w http.ResponseWriter, _ *http.Request, _ int) { w.WriteHeader(http.StatusUnauthorized) }},
		"refused it (403":               http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) }),
		"no such model":                 http.NotFoundHandler(),
		"a proxy's page":                http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "Please sign in") }),
	} {
		dir := t.TempDir()
		err := serve(t, h).Fetch(t.Context(), "a/b", dir, quiet)
		if _, missing := os.Stat(filepath.Join(dir, "pytorch_model.bin")); err == nil || !strings.Contains(err.Error(), want) || missing == nil {
			t.Errorf("want %q and no weights, got %v", want, err)
		}
	}
}

func TestNames(t *testing.T) {
	for name, want := range map[string]bool{"dmis-lab/biobert-base-cased-v1.2": true, "bert": false, "../bert": false, "a/..": false, "/a/b": false, "a/b?c": false} {
		if IsName(name) != want {
			t.Errorf("%s: want %t", name, want)
		}
	}
}
