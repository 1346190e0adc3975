// Prints what Go's client makes of each unusual exchange. Takes a URL and an API key.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
)

func main() {
	game, huge := `{"game": "lits"}`, strings.Repeat(" ", 8<<20)
	for _, way := range []struct{ how, expect string }{{"", ""}, {", asking first", "100-continue"}} {
		expect := []string{"Expect", way.expect}
		show("no credential"+way.how, "POST /v1/tables", strings.NewReader(game), append(expect, "Authorization", "")...)
		show("no route"+way.how, "POST /v1/chess", strings.NewReader(game), expect...)
		show("too large"+way.how, "POST /v1/tables", strings.NewReader(huge), expect...)
		show("too large in chunks"+way.how, "POST /v1/tables", io.MultiReader(strings.NewReader(huge)), expect...)
	}
	show("no body", "POST /v1/players/ann:issueToken", nil)
	show("head", "HEAD /v1/games", nil)
	show("delete", "DELETE /v1/players/nobody", nil)
	show("map in a query", "GET /v1/tables?labels%5Broom%5D=7", nil)
	show("not modified", "GET /v1/languages/ja/catalogue", nil, "If-None-Match", "*")
}

// The headers are names and values in turn. An empty value leaves its header out.
func show(name, route string, body io.Reader, headers ...string) {
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequest(method, os.Args[1]+path, body)
	check(err)
	request.Header.Set("Authorization", "Bearer "+os.Args[2])
	for i := 0; i < len(headers); i += 2 {
		request.Header.Del(headers[i])
		if headers[i+1] != "" {
			request.Header.Set(headers[i], headers[i+1])
		}
	}
	response, err := http.DefaultClient.Do(request)
	check(err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	check(err)
	reason := ""
	if response.StatusCode >= 400 {
		var reply struct {
			Error struct{ Details []struct{ Reason string } }
		}
		check(json.Unmarshal(content, &reply))
		reason = " " + reply.Error.Details[0].Reason
	}
	fmt.Printf("%s: %d%s\n", name, response.StatusCode, reason)
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
