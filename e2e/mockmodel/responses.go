package mockmodel

import "encoding/json"

// offer is a tool, or a namespace of them.
type offer struct {
	Type, Name string
	Tools      []offer
}

func flatten(prefix string, offers []offer) (names []string) {
	for _, o := range offers {
		switch {
		case o.Type == "namespace" && o.Name == "functions":
			names = append(names, flatten("", o.Tools)...)
		case o.Type == "namespace":
			names = append(names, flatten(o.Name+"__", o.Tools)...)
		case o.Name == "":
			names = append(names, o.Type)
		default:
			names = append(names, prefix+o.Name)
		}
	}
	return names
}

// readResponses reads a request to the OpenAI Responses API.
func readResponses(body []byte) (Turn, error) {
	var request struct {
		Tools []offer
		Input []struct {
			Type, Role      string
			Content, Output blocks
			Tools           []offer // newer models get their tools as input
		}
	}
	err := json.Unmarshal(body, &request)
	turn := Turn{Tools: flatten("", request.Tools)}
	for _, item := range request.Input {
		turn.Tools = append(turn.Tools, flatten("", item.Tools)...)
		switch {
		case item.Role == "user":
			turn.Prompt, turn.Results = item.Content.text(), nil
		case item.Type == "function_call_output", item.Type == "custom_tool_call_output":
			turn.Results = append(turn.Results, item.Output.text())
		}
	}
	return turn, err
}

func writeResponses(send send, id string, reply Reply) {
	send("response.created", Args{"response": Args{"id": "resp_" + id}})
	if reply.Text != "" {
		send("response.output_item.done", Args{"item": Args{
			"type": "message", "id": "msg_" + id, "role": "assistant",
			"content": []Args{{"type": "output_text", "text": reply.Text}},
		}})
	}
	if reply.Tool != "" {
		item := Args{"type": "function_call", "call_id": "call_" + id, "name": reply.Tool}
		if input, ok := reply.Args.(string); ok {
			item["type"], item["input"] = "custom_tool_call", input
		} else {
			item["arguments"] = encode(reply.Args)
		}
		if !reply.Foreign {
			item["namespace"] = "mcp__tabrein"
		}
		send("response.output_item.done", Args{"item": item})
	}
	send("response.completed", Args{"response": Args{
		"id": "resp_" + id, "usage": Args{"input_tokens": 100, "output_tokens": 20, "total_tokens": 120},
	}})
}
