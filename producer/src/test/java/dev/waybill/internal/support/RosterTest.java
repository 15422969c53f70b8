package dev.waybill.internal.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RosterTest {
    private final Roster<Integer> roster = new Roster<>();
    private final List<Roster.Place<Integer>> places =
            IntStream.range(0, 5).mapToObj(Roster.Place<Integer>::new).toList();

    @Test
    void behavesAsAnOrderedSet() {
        Random random = new Random(1);
        Set<Integer> expected = new LinkedHashSet<>();
        for (int step = 0; step < 2_000; step++) {
            int member = random.nextInt(places.size());
            if (random.nextBoolean()) {
                roster.add(places.get(member));
                expected.add(member);
                assertThat(roster.first()).isEqualTo(expected.iterator().next());
            } else {
                roster.remove(places.get(member));
                expected.remove(member);
            }
            assertThat(roster.members()).containsExactlyElementsOf(expected);
            assertThat(roster.sum(each -> 1)).isEqualTo(expected.size());
            assertThat(roster.isEmpty()).isEqualTo(expected.isEmpty());
        }
    }

    @Test
    void anotherRosterCanNeitherTakeNorRemoveAMember() {
        Roster<Integer> other = new Roster<>();
        roster.add(places.get(0));

        assertThatIllegalStateException().isThrownBy(() -> other.add(places.get(0)));
        other.remove(places.get(0));

        assertThat(roster.members()).containsExactly(0);
        assertThat(other.members()).isEmpty();
    }
}
