import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;

/** Calls CreateTable with Java's default client, which offers h2c. Takes a URL and an API key. */
public class CreateTables {
  public static void main(String[] args) throws Exception {
    HttpClient client = HttpClient.newHttpClient();
    BodyPublisher sized = BodyPublishers.ofString("{\"game\": \"lits\"}");
    BodyPublisher chunked = BodyPublishers.fromPublisher(sized);
    for (BodyPublisher body : List.of(sized, chunked)) {
      for (boolean expectContinue : List.of(false, true)) {
        HttpRequest request =
            HttpRequest.newBuilder(URI.create(args[0] + "/v1/tables"))
                .header("authorization", "Bearer " + args[1])
                .expectContinue(expectContinue)
                .POST(body)
                .build();
        System.out.println(client.send(request, BodyHandlers.ofString()).body());
      }
    }
  }
}
