package dev.waybill.internal.support;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Members in the order in which they joined. Each brings its own {@link Node}, so joining and leaving neither hash nor
 * allocate, which matters because every batch does both several times. Not thread-safe.
 */
public final class IntrusiveList<T> {
    /** A member's link, which is in one list at a time at most. */
    public static final class Node<T> {
        private final T member;
        private @Nullable IntrusiveList<T> list;
        private @Nullable Node<T> previous;
        private @Nullable Node<T> next;

        public Node(T member) {
            this.member = member;
        }
    }

    private @Nullable Node<T> first;
    private @Nullable Node<T> last;
    private int size;

    /** Adds a member at the end, unless it is here already. */
    public void add(Node<T> place) {
        if (place.list == this) {
            return;
        }
        if (place.list != null) {
            throw new IllegalStateException(place.member + " is in another list");
        }
        place.list = this;
        place.previous = last;
        if (last == null) {
            first = place;
        } else {
            last.next = place;
        }
        last = place;
        size++;
    }

    /** Removes a member, if it is here. */
    public void remove(Node<T> place) {
        if (place.list != this) {
            return;
        }
        if (place.previous == null) {
            first = place.next;
        } else {
            place.previous.next = place.next;
        }
        if (place.next == null) {
            last = place.previous;
        } else {
            place.next.previous = place.previous;
        }
        place.list = null;
        place.previous = null;
        place.next = null;
        size--;
    }

    public int size() {
        return size;
    }

    public boolean isEmpty() {
        return first == null;
    }

    /** The earliest member of a list that is not empty. */
    public T first() {
        return Objects.requireNonNull(first).member;
    }

    public long sum(ToIntFunction<T> value) {
        long sum = 0;
        for (Node<T> place = first; place != null; place = place.next) {
            sum += value.applyAsInt(place.member);
        }
        return sum;
    }

    /** The members as they are now, in a list that later changes do not touch. */
    public List<T> members() {
        List<T> members = new ArrayList<>();
        for (Node<T> place = first; place != null; place = place.next) {
            members.add(place.member);
        }
        return members;
    }
}
