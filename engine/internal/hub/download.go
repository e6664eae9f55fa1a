package hub

import (
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"net/http"
	"os"
	"time"
)

// fruitlessTries is how many tries may bring nothing new before a download gives up.
const fruitlessTries = 4

// download grows PATH.HASH.part until it is whole, checks it, and renames it.
func (c Client) download(ctx context.Context, f file, path string, tell func(int64)) error {
	if f.isAt(path) {
		tell(f.size)
		return nil
	}
	part, err := os.OpenFile(path+"."+f.hash[:12]+".part", os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	if err = errors.Join(c.fill(ctx, f, part, tell), part.Close()); err != nil {
		return err
	}
	if !f.isAt(part.Name()) {
		return errors.Join(errors.New("what arrived does not match the hub's hash, and was thrown away"), os.Remove(part.Name()))
	}
	return os.Rename(part.Name(), path)
}

func (c Client) fill(ctx context.Context, f file, part *os.File, tell func(int64)) error {
	have, err := part.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	for most, fruitless := have, 0; have < f.size; {
		if have, err = c.extend(ctx, f, part, have, tell); have > most {
			most = have
		} else {
			fruitless++
		}
		switch {
		case err == nil:
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, errRefused) || errors.As(err, new(*fs.PathError)):
			return err
		case fruitless == fruitlessTries:
			return fmt.Errorf("the connection keeps failing (%w); another try will go on from where this one stopped", err)
		default:
			time.Sleep(c.Pause)
		}
	}
	return nil
}

// extend asks once for the bytes from have on, and returns how many part then has.
func (c Client) extend(ctx context.Context, f file, part io.WriterAt, have int64, tell func(int64)) (int64, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(c.Patience, func() { cancel(errors.New("nothing arrives")) })
	defer watchdog.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, f.url, nil)
	if err != nil {
		return have, err
	}
	request.Header.Set("Range", fmt.Sprintf("bytes=%d-", have))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return have, errors.Unwrap(err) // without the address, which may be a long signed one
	}
	defer response.Body.Close()
	if err = refusal(response); err != nil {
		return have, err
	}
	if response.StatusCode != http.StatusPartialContent { // Some proxies ignore a range.
		have = 0
	}
	const chunk = 256 << 10
	for err == nil && have < f.size {
		var n int64
		n, err = io.CopyN(io.NewOffsetWriter(part, have), response.Body, min(chunk, f.size-have))
		have += n
		watchdog.Reset(c.Patience)
		tell(have)
		err = cmp.Or(context.Cause(ctx), err)
	}
	return have, err
}

// hasher returns nil if the file's hash is of no known kind.
func (f file) hasher() hash.Hash {
	switch sum, err := hex.DecodeString(f.hash); {
	case err == nil && len(sum) == sha256.Size:
		return sha256.New()
	case err == nil && len(sum) == sha1.Size:
		h := sha1.New()
		fmt.Fprintf(h, "blob %d\x00", f.size)
		return h
	}
	return nil
}

func (f file) isAt(path string) bool {
	content, err := os.Open(path)
	if err != nil {
		return false
	}
	defer content.Close()
	h := f.hasher()
	_, err = io.Copy(h, content)
	return err == nil && hex.EncodeToString(h.Sum(nil)) == f.hash
}
