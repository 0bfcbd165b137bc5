package browser

import "testing"

func TestOwnLink(t *testing.T) { runOn(t, Own, everyLink) }
