package cli

import (
	"bytes"
	"image"
	"image/jpeg"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"
)

func TestAFileHoldsWhatItsNameSays(t *testing.T) {
	var shot bytes.Buffer
	if err := jpeg.Encode(&shot, image.NewGray(image.Rect(0, 0, 4, 4)), nil); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"a.PNG": pngType, "a.jpeg": jpegType, "a": jpegType, "a.pdf": ""} {
		var said strings.Builder
		cmd, call := new(cobra.Command), shellCall{out: filepath.Join(t.TempDir(), name)}
		cmd.SetOut(&said)
		refusal := call.show(cmd, "screenshot", &mcp.ImageContent{Data: shot.Bytes(), MIMEType: jpegType})
		data, err := os.ReadFile(call.out)
		if want == "" && (refusal == nil || err == nil) {
			t.Errorf("%s was saved", name)
		} else if got := http.DetectContentType(data); want != "" && (got != want || !strings.Contains(said.String(), want)) {
			t.Errorf("%s holds %s, and it said %q: %v", name, got, said.String(), refusal)
		}
	}
}
