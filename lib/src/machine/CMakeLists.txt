statelens_part(machine SOURCES chart.cpp compile.cpp core.cpp dispatch.cpp dispatch_table.cpp draft.cpp keys.cpp moves.cpp
               queue.cpp saving.cpp selection.cpp step.cpp DEPENDS hook)
