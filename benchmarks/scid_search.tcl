# tkscid scid_search.tcl DATABASE FEN...
# Searches for each position in turn and prints a line of JSON: its wall time and its matches.

set fens [lassign $argv database]

set base [sc_base open SCID4 $database]
set filter [sc_filter new $base]
sc_game new

foreach fen $fens {
    sc_game startBoard $fen
    set started [clock microseconds]
    sc_filter search $base $filter board nocache
    set seconds [expr {([clock microseconds] - $started) / 1e6}]
    puts [format {{"seconds": %.6f, "matches": %d}} $seconds [sc_filter count $base $filter]]
}
