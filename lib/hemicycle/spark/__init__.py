"""The only code that imports Spark: the session, its jars, the executor, GraphFrames, MLlib and Spark NLP."""
