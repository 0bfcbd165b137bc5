// Tabrein lets an AI agent work in the Chrome that a person is signed in to,
// while the person approves whatever cannot be undone.
package main

import (
	"os"

	"tabrein/internal/cli"
)

func main() { os.Exit(cli.Main()) }
