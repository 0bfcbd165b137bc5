// Package version names this build of tabrein.
package version

// Number is the release, as three dotted numbers. The extension's manifest
// carries the same one. It is a variable so that the linker can set it.
var Number = "0.1.0"
