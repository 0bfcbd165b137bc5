package browser

import "testing"

func TestExtensionLink(t *testing.T) { runOn(t, Extension, everyLink) }
