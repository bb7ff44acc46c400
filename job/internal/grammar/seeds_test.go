package grammar

import (
	"testing"

	"github.com/flowtrace/flowtrace/internal/system/parse"
)

func TestMeshOfASurfaceMayHaveADriveLetter(t *testing.T) {
	source, err := Seeds(`surface:C:\meshes\inlet.stl:50`)
	if err != nil || source.Path != `C:\meshes\inlet.stl` || source.Count != 50 {
		t.Errorf("got %+v, %v", source, err)
	}
}

// FuzzValues gives one text to every grammar.
func FuzzValues(f *testing.F) {
	for _, text := range []string{
		"0:1,0:1,0:1", "1.5GiB", "1/3", "80x90", "x:dup", "0.5cell", "6h", "disk:0,0,0:1,0,0:2:5", "surface:a:1",
		"sphere:0,0,0:1km:5", "face:x-:5",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for i, err := range []error{
			failure(Names(text)), failure(Spacing(text)), failure(Crop(text)), failure(Periodic(text)),
			failure(Pixels(text)), failure(Step(text)), failure(Duration(text)), failure(Instant(text)),
			failure(Length(text)),
			failure(Shard(text)), failure(Seeds(text)), failure(parse.Dims(text)), failure(parse.Bytes(text)),
		} {
			if err != nil && err.Error() == "" {
				t.Errorf("grammar %d refuses %q without a word", i, text)
			}
		}
	})
}

func failure[T any](_ T, err error) error { return err }
