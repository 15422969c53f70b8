package dev.waybill.agent;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OptionsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                                       | orders      | false
            exclude=                   | ''          | false
            exclude=orders             | orders      | true
            exclude=orders             | orders-2    | false
            'Exclude = audit, orders ' | orders      | true
            exclude=audit;orders       | orders      | true
            exclude=*-offsets          | mm2-offsets | true
            exclude=a.b                | axb         | false
            exclude=*                  | ''          | true
            """)
    void excludesTheIdsThatMatch(String options, String clientId, boolean left) {
        assertThat(Options.parse(options).reasonToLeave(clientId).isPresent()).isEqualTo(left);
    }

    @ParameterizedTest
    @ValueSource(strings = {"exlude=audit", "audit", "exclude=audit,exclude=billing"})
    void optionsThatCannotBeReadAreQuotedAndLeaveEveryProducer(String text) {
        Options options = Options.parse(text);

        assertThat(options.problem()).contains(text, "exclude=CLIENT_ID");
        assertThat(options.reasonToLeave("orders")).isPresent();
    }
}
