package mixed;

public class Top {
    public static void main(String[] args) {
        System.out.println(Middle.names() + ", " + BottomStamp.NAME);
    }
}
