-- Format 1 kept no examples and no trials. A rebuild by a later release reads every source again in any case.
ALTER TABLE sources ADD examples MAP(VARCHAR, VARCHAR);
DROP TABLE _lexstore.read_latencies;
