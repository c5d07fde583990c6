statelens_test(remote SOURCES link_test.cpp protocol_test.cpp socket_test.cpp LINK statelens::remote)
