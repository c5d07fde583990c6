statelens_test(adapters SOURCES msm_test.cpp LINK statelens::adapters USES boost)
