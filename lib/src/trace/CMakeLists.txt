if(WIN32)
  set(file_half file_win32.cpp)
else()
  set(file_half file_posix.cpp)
endif()

statelens_part(
  trace
  SOURCES ${file_half}
          batch_buffer.cpp
          batch_decoder.cpp
          batch_encoder.cpp
          chunk.cpp
          chunk_cursor.cpp
          chunk_index.cpp
          chunk_store.cpp
          diagram.cpp
          draft.cpp
          export_perfetto.cpp
          export_rows.cpp
          exporter.cpp
          file_actions.cpp
          json_document.cpp
          json_text.cpp
          layout.cpp
          mender.cpp
          reader.cpp
          record_to.cpp
          recording.cpp
          save.cpp
          stand_in.cpp
          trace_writer.cpp
          tunables.cpp
          tunables_file.cpp
  DEPENDS live model platform hook timeline
  USES zstd json)
