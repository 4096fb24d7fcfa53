"""The web page. Its server keeps no state, and only calls the engine; its scripts only format the answers."""
