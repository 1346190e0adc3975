// Plays the first move of each game with the client that OpenAPI Generator wrote. Takes a URL.
package main

import (
	"context"
	"fmt"
	"os"

	api "example.com/mygame/api"
)

func main() {
	settings := api.NewConfiguration()
	settings.Servers = api.ServerConfigurations{{URL: os.Args[1]}}
	rules, ctx := api.NewAPIClient(settings).RulesServiceAPI, context.Background()

	games, _, err := rules.ListGames(ctx).Execute()
	check(err)
	for _, game := range games.Games {
		start := api.RulekeeperV1NewGameRequest{Game: game.Id, Seed: api.PtrString("18446744073709551615")}
		started, _, err := rules.NewGame(ctx).RulekeeperV1NewGameRequest(start).Execute()
		check(err)

		list := api.RulekeeperV1ListLegalMovesRequest{
			State: started.State, Seat: &started.Status.ToMove[0], IncludeTyped: api.PtrBool(true),
		}
		legal, _, err := rules.ListLegalMoves(ctx).RulekeeperV1ListLegalMovesRequest(list).Execute()
		check(err)

		play := api.RulekeeperV1ApplyMovesRequest{State: started.State, Moves: legal.Moves[:1]}
		_, _, err = rules.ApplyMoves(ctx).RulekeeperV1ApplyMovesRequest(play).Execute()
		check(err)
		fmt.Println(*game.Id)
	}

	_, _, err = rules.GetGame(ctx, "chess").Execute()
	fmt.Println(*err.(*api.GenericOpenAPIError).Model().(api.Error).Error.Details[0].Reason)
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
