package job_test

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestMotionAlongAFlatAxisIsNoSpeedAnywhere(t *testing.T) {
	path := filepath.Join(t.TempDir(), "v.raw")
	data, err := binary.Append(nil, binary.LittleEndian, slices.Repeat([]float32{3, 4, 12}, 4*4*2))
	check(t, err)
	check(t, os.WriteFile(path, data, 0o600))
	for _, plane := range []string{"-dims 4,8,1", "-dims 4,4,2 -crop 0:3,0:3,0:0"} {
		for rule, want := range map[string]string{
			"-min-speed 4.9 -mask speed:4.9": "steps,5", "-min-speed 5.1": "stagnant,5", "-mask speed:5.1": "masked,",
		} {
			got, _ := csvOf(t, "-seeds point:1,1,0 -steps 1 -last true -attr speed "+plane+" "+rule+" "+path)
			if !strings.HasSuffix(got, want+"\n") {
				t.Errorf("%s %s: got %q, want an end of %q", plane, rule, got, want)
			}
		}
	}
}
