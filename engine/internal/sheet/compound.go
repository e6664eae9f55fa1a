package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/richardlehane/mscfb"
	"github.com/xuri/excelize/v2"
)

// maxProtectedBytes is lower than MaxFileBytes because a protected workbook is decrypted in memory.
const maxProtectedBytes = 512 << 20

// openCompound opens Microsoft's old container, which holds .xls files and protected workbooks alike.
func openCompound(file *io.SectionReader, password string) (book Book, err error) {
	defer func() { // both libraries index into the file's own tables unchecked
		if recover() != nil {
			book, err = nil, errDamaged
		}
	}()
	container, err := mscfb.New(file)
	if err != nil {
		return nil, errors.New("the file is a damaged Office file, or an old Excel workbook (.xls); " + resave)
	}
	for _, entry := range container.File {
		switch entry.Name {
		case "EncryptedPackage":
			return decrypt(file, password)
		case "Workbook", "Book":
			return nil, errors.New("the file is an old Excel workbook (.xls); " + resave)
		}
	}
	return nil, errors.New("the file is an Office file, but not an Excel workbook")
}

func decrypt(file *io.SectionReader, password string) (Book, error) {
	if file.Size() > maxProtectedBytes {
		return nil, fmt.Errorf("the file is larger than the limit of %d MB for a workbook with a password; save a copy without one", maxProtectedBytes>>20)
	}
	if password == "" {
		return nil, ErrPassword
	}
	sealed := make([]byte, file.Size())
	if _, err := io.ReadFull(fromStart(file), sealed); err != nil {
		return nil, err
	}
	plain, err := excelize.Decrypt(sealed, &excelize.Options{Password: password})
	if err != nil || len(plain) == 0 {
		return nil, errors.New("the workbook is protected in a way that only Excel can undo; save a copy without protection")
	}
	if !bytes.HasPrefix(plain, []byte("PK\x03\x04")) {
		return nil, fmt.Errorf("%w, and the one given is wrong", ErrPassword)
	}
	return openWorkbook(io.NewSectionReader(bytes.NewReader(plain), 0, int64(len(plain))))
}
