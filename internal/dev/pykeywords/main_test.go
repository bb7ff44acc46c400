package main

import (
	"os"
	"testing"
)

func TestPythonKnowsEveryOption(t *testing.T) {
	committed, err := os.ReadFile("../../../python/flowtrace/_keywords.py")
	if err != nil {
		t.Fatal(err)
	}
	if string(committed) != source() {
		t.Error(`the options have changed; run "make generate"`)
	}
}
