package dev.waybill.internal.completion;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.apache.kafka.common.KafkaException;
import org.junit.jupiter.api.Test;

public class ExceptionsTest {
    @Test
    void aTypeThatCannotTakeItsCauseLaterIsWrapped() {
        KafkaException original = new OwnException("no schema", new IOException());

        assertThat(Exceptions.copyOf(original)).hasMessage("no schema").cause().isSameAs(original);
    }

    /** An application's exception, written in a common way. */
    public static final class OwnException extends KafkaException {
        private static final long serialVersionUID = 1;

        public OwnException(String message) {
            this(message, null);
        }

        OwnException(String message, Throwable cause) {
            super(message, cause);
        }
    }
}
