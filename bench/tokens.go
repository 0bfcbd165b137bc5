package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"tabrein/e2e/rig"
)

// A counter asks tokens.js, which keeps the tokenizer out of go.mod.
type counter struct {
	t   rig.T
	in  *json.Encoder
	out *bufio.Reader
}

func startCounter(t rig.T) *counter {
	cmd := exec.Command("node", filepath.Join(rig.Root(), "bench", "tokens.js"))
	cmd.Stderr = os.Stderr
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		t.Fatalf("starting the token counter: %v", err)
	}
	t.Cleanup(func() { _ = errors.Join(in.Close(), cmd.Wait()) })
	c := &counter{t, json.NewEncoder(in), bufio.NewReader(out)}
	c.count("") // It has loaded before anything is timed.
	return c
}

func (c *counter) count(text string) (tokens float64) {
	err := c.in.Encode(text)
	if err == nil {
		_, err = fmt.Fscanln(c.out, &tokens)
	}
	if err != nil {
		c.t.Fatalf("counting tokens: %v", err)
	}
	return tokens
}

// compact writes JSON as a model would see it.
func compact(v any) string {
	var text strings.Builder
	e := json.NewEncoder(&text)
	e.SetEscapeHTML(false)
	_ = e.Encode(v) // Arguments are plain values.
	return strings.TrimSpace(text.String())
}
