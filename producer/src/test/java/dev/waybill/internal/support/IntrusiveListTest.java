package dev.waybill.internal.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class IntrusiveListTest {
    private final IntrusiveList<Integer> list = new IntrusiveList<>();
    private final List<IntrusiveList.Node<Integer>> places =
            IntStream.range(0, 5).mapToObj(IntrusiveList.Node<Integer>::new).toList();

    @Test
    void behavesAsAnOrderedSet() {
        Random random = new Random(1);
        Set<Integer> expected = new LinkedHashSet<>();
        for (int step = 0; step < 2_000; step++) {
            int member = random.nextInt(places.size());
            if (random.nextBoolean()) {
                list.add(places.get(member));
                expected.add(member);
                assertThat(list.first()).isEqualTo(expected.iterator().next());
            } else {
                list.remove(places.get(member));
                expected.remove(member);
            }
            assertThat(list.members()).containsExactlyElementsOf(expected);
            assertThat(list.sum(each -> 1)).isEqualTo(expected.size());
            assertThat(list.isEmpty()).isEqualTo(expected.isEmpty());
        }
    }

    @Test
    void anotherListCanNeitherTakeNorRemoveAMember() {
        IntrusiveList<Integer> other = new IntrusiveList<>();
        list.add(places.get(0));

        assertThatIllegalStateException().isThrownBy(() -> other.add(places.get(0)));
        other.remove(places.get(0));

        assertThat(list.members()).containsExactly(0);
        assertThat(other.members()).isEmpty();
    }
}
