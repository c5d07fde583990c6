# Only a game that includes an adapter's header needs that adapter's library.
statelens_part(adapters SOURCES msm_chart.cpp msm_observer.cpp DEPENDS hook)
