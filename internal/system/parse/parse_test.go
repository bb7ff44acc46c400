package parse

import "testing"

func TestSizesOfMemory(t *testing.T) {
	for text, want := range map[string]int64{
		"512MB": 512 << 20, "2G": 2 << 30, "1.5GiB": 3 << 29, "64 kb": 64 << 10, "100000": 100000, "1e3B": 1000,
		"1T": 1 << 40,
	} {
		if got, err := Bytes(text); got != want || err != nil {
			t.Errorf("%s: got %d, %v; want %d", text, got, err, want)
		}
	}
}
