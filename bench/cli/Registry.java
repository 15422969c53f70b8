import dev.waybill.standin.StandInRegistry;

/** Serves the tests' stand-in for a schema registry on loopback, and prints its address. It runs until it is killed. */
final class Registry {
    public static void main(String[] args) throws Exception {
        System.out.println(new StandInRegistry().url());
    }
}
