package dev.waybill.agent.apps.spark;

import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.Trigger;

/** Writes a folder's lines to one topic as a batch, and to another as a stream. */
public final class SparkSink {
    private SparkSink() {}

    /** Takes the servers, a folder that holds the folder "input", and the two topics. */
    public static void main(String[] args) throws Exception {
        Path folder = Path.of(args[1]);
        String input = folder.resolve("input").toString();
        SparkSession spark = SparkSession.builder()
                .master("local[2]")
                .config("spark.ui.enabled", false)
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.local.dir", folder.resolve("local").toString())
                .config("spark.sql.warehouse.dir", folder.resolve("warehouse").toString())
                .getOrCreate();
        try {
            spark.read()
                    .text(input)
                    .write()
                    .format("kafka")
                    .option("kafka.bootstrap.servers", args[0])
                    .option("kafka.client.id", "batch")
                    .option("topic", args[2])
                    .save();
            spark.readStream()
                    .text(input)
                    .writeStream()
                    .format("kafka")
                    .option("kafka.bootstrap.servers", args[0])
                    .option("kafka.client.id", "stream")
                    .option("kafka.waybill.stop.on.failure", true)
                    .option("topic", args[3])
                    .option("checkpointLocation", folder.resolve("checkpoints").toString())
                    .trigger(Trigger.AvailableNow())
                    .start()
                    .awaitTermination();
        } finally {
            spark.stop();
        }
    }
}
