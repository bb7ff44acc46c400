package atomicfile

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A Scratch is a temporary file that vanishes when it is closed, and where possible when the process is killed.
type Scratch struct {
	*os.File
	folder string
	name   string // set where an open file cannot be removed
}

// NewScratch creates a Scratch in folder, or in the system's temporary folder if that is "".
func NewScratch(folder string) (*Scratch, error) {
	if folder == "" {
		folder = os.TempDir()
	}
	const separator = string(filepath.Separator)
	s := &Scratch{folder: folder}
	var err error
	if s.File, s.name, err = createDraft(strings.TrimSuffix(folder, separator)+separator, 0o600); err != nil {
		return nil, s.explain(err)
	}
	if s.name != "" && os.Remove(s.name) == nil {
		s.name = ""
	}
	return s, nil
}

// Write appends to the file. Its error names the folder.
func (s *Scratch) Write(p []byte) (int, error) {
	n, err := s.File.Write(p)
	return n, s.explain(err)
}

// WriteAt overwrites a part of the file. Its error names the folder.
func (s *Scratch) WriteAt(p []byte, offset int64) (int, error) {
	n, err := s.File.WriteAt(p, offset)
	return n, s.explain(err)
}

// Close removes the file.
func (s *Scratch) Close() error {
	err := s.File.Close()
	if s.name != "" {
		return os.Remove(s.name)
	}
	return err
}

func (s *Scratch) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write a temporary file in %s: %w", s.folder, cause(err))
}
