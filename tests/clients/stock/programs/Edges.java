import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.regex.Pattern;

/** Prints what Java's client makes of each unusual exchange. Takes a URL and an API key. */
public class Edges {
  static final HttpClient HTTP = HttpClient.newHttpClient();
  static final Pattern REASON = Pattern.compile("\"reason\":\"(\\w+)\"");
  static String url, key;

  public static void main(String[] args) throws Exception {
    url = args[0];
    key = args[1];
    var game = BodyPublishers.ofString("{\"game\": \"lits\"}");
    var huge = BodyPublishers.ofString(" ".repeat(8 << 20));
    var chunks = BodyPublishers.fromPublisher(huge);

    for (boolean asks : new boolean[] {false, true}) {
      String how = asks ? ", asking first" : "";
      var tables = to("/v1/tables").expectContinue(asks);
      show("no credential" + how, tables.copy().setHeader("authorization", "").POST(game));
      show("no route" + how, to("/v1/chess").expectContinue(asks).POST(game));
      show("too large" + how, tables.POST(huge));
      show("too large in chunks" + how, tables.POST(chunks));
    }
    show("no body", to("/v1/players/ann:issueToken").POST(BodyPublishers.noBody()));
    show("head", to("/v1/games").method("HEAD", BodyPublishers.noBody()));
    show("delete", to("/v1/players/nobody").DELETE());
    show("map in a query", to("/v1/tables?labels[room]=7"));
    show("not modified", to("/v1/languages/ja/catalogue").header("if-none-match", "*"));
  }

  static HttpRequest.Builder to(String path) {
    return HttpRequest.newBuilder(URI.create(url + path)).header("authorization", "Bearer " + key);
  }

  static void show(String name, HttpRequest.Builder request) throws Exception {
    var reply = HTTP.send(request.build(), BodyHandlers.ofString());
    var reason = REASON.matcher(reply.body());
    String why = reply.statusCode() >= 400 && reason.find() ? " " + reason.group(1) : "";
    System.out.println(name + ": " + reply.statusCode() + why);
  }
}
