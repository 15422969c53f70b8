package dev.waybill.sandbox.internal.child;

/** A terminal sends its signals to a whole process group, and children must leave it to their parent to react. */
final class Signals {
    private Signals() {}

    /** Goes through reflection, because javac warns about sun.misc.Signal and cannot be told not to. */
    static void ignore(String... names) throws ReflectiveOperationException {
        Class<?> signal = Class.forName("sun.misc.Signal");
        Class<?> handler = Class.forName("sun.misc.SignalHandler");
        Object ignore = handler.getField("SIG_IGN").get(null);
        for (String name : names) {
            signal.getMethod("handle", signal, handler)
                    .invoke(null, signal.getConstructor(String.class).newInstance(name), ignore);
        }
    }
}
