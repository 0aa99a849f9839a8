package mixed;

public class Middle {
    public static String names() {
        return MiddleStamp.NAME + " on " + Bottom.name();
    }
}
