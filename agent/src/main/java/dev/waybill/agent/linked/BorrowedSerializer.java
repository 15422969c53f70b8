package dev.waybill.agent.linked;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.common.ClusterResourceListener;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the application's serializer open if Waybill's constructor fails. That constructor closes what it was given, as
 * KafkaProducer's does, but here KafkaProducer goes on to use it.
 */
record BorrowedSerializer(Serializer<?> serializer, AtomicBoolean constructed) implements InvocationHandler {
    /** What a producer looks for in a serializer. The last came with kafka-clients 4.1. */
    private static final List<String> ROLES = List.of(
            Serializer.class.getName(),
            ClusterResourceListener.class.getName(),
            "org.apache.kafka.common.metrics.Monitorable");

    /** Returns the serializer itself if it has nothing to close, as none of Kafka's simple ones has. */
    @SuppressWarnings("unchecked") // KafkaProducer's type arguments are erased by now.
    static @Nullable Serializer<Object> of(@Nullable Serializer<?> serializer, AtomicBoolean constructed) {
        if (serializer == null || !overridesClose(serializer)) {
            return (Serializer<Object>) serializer;
        }
        return (Serializer<Object>) Proxy.newProxyInstance(
                BorrowedSerializer.class.getClassLoader(),
                rolesOf(serializer),
                new BorrowedSerializer(serializer, constructed));
    }

    private static boolean overridesClose(Serializer<?> serializer) {
        return Arrays.stream(serializer.getClass().getMethods())
                .anyMatch(
                        method -> isClose(method) && !method.getDeclaringClass().equals(Serializer.class));
    }

    private static boolean isClose(Method method) {
        return method.getName().equals("close") && method.getParameterCount() == 0;
    }

    private static Class<?>[] rolesOf(Serializer<?> serializer) {
        var roles = new ArrayList<Class<?>>();
        for (String name : ROLES) {
            try {
                Class<?> role = Class.forName(name, false, Serializer.class.getClassLoader());
                if (role.isInstance(serializer)) {
                    roles.add(role);
                }
            } catch (ClassNotFoundException olderClients) {
                // Then no serializer has that role.
            }
        }
        return roles.toArray(Class<?>[]::new);
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
        if (!constructed.get() && isClose(method)) {
            return null;
        }
        try {
            return method.invoke(serializer, arguments);
        } catch (InvocationTargetException thrown) {
            throw thrown.getTargetException();
        }
    }
}
