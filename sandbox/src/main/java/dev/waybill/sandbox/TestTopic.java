package dev.waybill.sandbox;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Has {@link SandboxExtension} create a new topic, and pass its name to this {@code String} parameter. */
@Target(ElementType.PARAMETER)
@Retention(RetentionPolicy.RUNTIME)
public @interface TestTopic {
    /** How many partitions it has. Each has one replica per broker, 3 at most. */
    int partitions() default 1;
}
