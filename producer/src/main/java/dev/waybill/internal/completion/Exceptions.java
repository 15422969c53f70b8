package dev.waybill.internal.completion;

import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.jspecify.annotations.Nullable;

/** One cause can fail records with different outcomes, so each verdict gets its own copy to carry its own failure. */
public final class Exceptions {
    private Exceptions() {}

    /** A new exception with the same type, message and cause, and nothing suppressed. */
    public static KafkaException copyOf(KafkaException original) {
        return reworded(original, original.getMessage());
    }

    /** As {@link #copyOf}, with another message. */
    public static KafkaException reworded(KafkaException original, @Nullable String message) {
        KafkaException copy = sameType(original, message);
        if (original.getCause() != null && copy.getCause() == null) {
            try {
                copy.initCause(original.getCause());
            } catch (IllegalStateException constructorFixedTheCause) {
                return new KafkaException(message, original);
            }
        }
        return copy;
    }

    private static KafkaException sameType(KafkaException original, @Nullable String message) {
        if (original instanceof TopicAuthorizationException denied) {
            return new TopicAuthorizationException(message, denied.unauthorizedTopics());
        }
        if (original instanceof InvalidTopicException invalid) {
            return new InvalidTopicException(message, invalid.invalidTopics());
        }
        if (original instanceof GroupAuthorizationException denied) {
            return new GroupAuthorizationException(message, denied.groupId());
        }
        try {
            return original.getClass().getConstructor(String.class).newInstance(message);
        } catch (ReflectiveOperationException noSuchConstructor) {
            return new KafkaException(message, original);
        }
    }
}
