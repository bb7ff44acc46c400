package npz

import (
	"archive/zip"
	"io"
)

// A made is an array that is made as it is written.
type made struct {
	name   string
	header []byte
	write  func(io.Writer) error
}

// ready returns an array that has its data.
func ready(m Member) made {
	return made{m.Name, m.Header, func(w io.Writer) error {
		_, err := w.Write(m.Data)
		return err
	}}
}

// writeTo writes the array as an .npy.
func (m made) writeTo(w io.Writer) error {
	if _, err := w.Write(m.header); err != nil {
		return err
	}
	return m.write(w)
}

// writeArchive writes an .npz in one pass. A [Writer] cannot, since its arrays grow side by side.
func writeArchive(w io.Writer, arrays []made) error {
	archive := zip.NewWriter(w)
	for _, array := range arrays {
		member, err := archive.CreateHeader(&zip.FileHeader{Name: array.name + ".npy", ModifiedDate: fixedDate})
		if err == nil {
			err = array.writeTo(member)
		}
		if err != nil {
			return err
		}
	}
	return archive.Close()
}
