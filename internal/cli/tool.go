package cli

import (
	"encoding/json"
	"fmt"
	"mime"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"tabrein/internal/broker/client"
	"tabrein/internal/fault"
	"tabrein/internal/home"
	"tabrein/internal/tools"
)

const defaultSession = "default"

// A shellCall holds the flags that every tool's command has.
type shellCall struct {
	session, out string
	asJSON       bool
}

// toolCommand derives a command from a tool's declaration.
func toolCommand(tool *tools.Tool) *cobra.Command {
	var call shellCall
	params := newParameters(tool)
	cmd := &cobra.Command{
		Use:               tool.Name + params.usage(),
		Short:             summary(tool.Description),
		Long:              tool.MCP.Description + params.explanation(),
		ValidArgsFunction: params.complete,
		RunE: func(cmd *cobra.Command, words []string) error {
			args, err := params.encode(words)
			if err != nil {
				return usageFault(cmd, err)
			}
			dir, err := home.Open()
			if err != nil {
				return err
			}
			return call.run(cmd, client.Local(dir), tool.Name, args)
		},
	}
	if dashed := dashed(tool.Name); dashed != tool.Name {
		cmd.Aliases = []string{dashed}
	}
	params.addFlags(cmd)
	cmd.Flags().StringVar(&call.session, "session", defaultSession, "the `name` of the session; each has its own tabs")
	cmd.Flags().BoolVar(&call.asJSON, "json", false, "print the MCP result")
	cmd.Flags().StringVarP(&call.out, "out", "o", "", "the `file` for an image or PDF in the result (default: a new one in this folder)")
	return cmd
}

// summary is a description's first clause.
func summary(description string) string {
	for _, end := range []string{". ", ": ", "; "} {
		if at := strings.Index(description, end); at > 0 && !strings.Contains(description[:at], "(") {
			description = description[:at]
		}
	}
	first, _, _ := strings.Cut(description, ". ")
	return strings.TrimSuffix(first, ".")
}

func (s *shellCall) run(cmd *cobra.Command, c *client.Client, tool string, args json.RawMessage) error {
	name := "Shell"
	if s.session != defaultSession {
		name += " (" + s.session + ")"
	}
	var said string
	result, err := c.Call(cmd.Context(), client.Call{Session: client.Session{Key: s.session, Shell: true, Name: name}, Tool: tool, Args: args},
		func(progress string) {
			if progress != said {
				said = progress
				_, _ = fmt.Fprintln(cmd.ErrOrStderr(), inert(progress))
			}
		})
	if err != nil {
		if !s.asJSON {
			return err
		}
		result = tools.Failure(err)
	}
	if s.asJSON {
		if err := sayJSON(cmd, result); err != nil {
			return err
		}
	}
	for _, content := range result.Content {
		if err := s.show(cmd, tool, content); err != nil {
			return err
		}
	}
	if result.IsError {
		return errReported
	}
	return nil
}

func (s *shellCall) show(cmd *cobra.Command, tool string, content mcp.Content) error {
	var data []byte
	var kind string
	switch c := content.(type) {
	case *mcp.TextContent:
		if !s.asJSON {
			say(cmd, "%s", strings.TrimSuffix(c.Text, "\n"))
		}
	case *mcp.ImageContent:
		data, kind = c.Data, c.MIMEType
	case *mcp.EmbeddedResource:
		data, kind = c.Resource.Blob, c.Resource.MIMEType
	}
	if data == nil || s.asJSON && s.out == "" {
		return nil
	}
	path := s.out
	if path == "" {
		path = tool + time.Now().Format("-20060102-150405.000") + suffix(kind)
	}
	// Not home.WriteFile: the person may name a pipe or a device.
	if err := os.WriteFile(path, data, 0o600); err != nil {
		return fault.New(fault.StorageFailed, "cannot save the result: "+err.Error(), "Name another file with --out.")
	}
	if abs, err := filepath.Abs(path); err == nil && !s.asJSON {
		say(cmd, "saved %s (%s)", abs, kind)
	}
	return nil
}

func suffix(mediaType string) string {
	if mediaType == "image/jpeg" {
		return ".jpg" // the system's table starts with rare ones
	}
	if known, _ := mime.ExtensionsByType(mediaType); len(known) > 0 {
		return known[0]
	}
	return ".bin"
}
