# tkscid search.tcl DATABASE SCRIPT...
# Runs each script in turn and prints a line of JSON: its wall time and its matches. A script calls one of the
# procedures below, each of which sets up untimed, and returns the filter that holds its games.

set scripts [lassign $argv database]

set base [sc_base open SCID4 $database]
set found [sc_filter new $base]
set chosen [sc_filter new $base]
sc_game new

proc timed {script} {
    set started [clock microseconds]
    uplevel $script
    set ::seconds [expr {([clock microseconds] - $started) / 1e6}]
}

proc position {fen} {
    sc_game startBoard $fen
    timed {sc_filter search $::base $::found board nocache}
    return $::found
}

# Any further arguments are those of a header search.
proc explore {fen args} {
    sc_game startBoard $fen
    set games [expr {$args eq "" ? $::found : [sc_filter compose $::base $::chosen $::found]}]
    timed {
        if {$args ne ""} {sc_filter search $::base $::chosen header {*}$args}
        sc_filter search $::base $::found board nocache
        sc_tree stats $::base $games
    }
    return $games
}

proc material {args} {
    timed {sc_search material {*}$args -range {0 999} -length 1 -filter RESET}
    return dbfilter
}

foreach script $scripts {
    set games [eval $script]
    puts [format {{"seconds": %.6f, "matches": %d}} $seconds [sc_filter count $base $games]]
}
