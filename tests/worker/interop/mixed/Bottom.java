package mixed;

public class Bottom {
    public static String name() {
        return BottomStamp.NAME;
    }
}
