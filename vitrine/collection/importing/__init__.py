"""From a museum's files to works. `running` joins the steps: read, recognise, stage, match, fetch and write."""
