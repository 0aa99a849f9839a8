package library;

public final class Greetings {
    private Greetings() {}

    public static String greet(String name) {
        return "Hello, " + name + "!";
    }
}
