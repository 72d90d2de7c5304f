# One node behind Caddy, which gets and renews the TLS certificate for SIDECUE_DOMAIN.
name: sidecue

services:
  sidecue:
    build:
      context: ..
      args:
        EXTRAS: ${SIDECUE_EXTRAS:-}
    command: [serve, --host, 0.0.0.0, --trusted-proxies, 172.30.57.2]
    environment:
      SIDECUE_PUBLIC_URL: https://${SIDECUE_DOMAIN:?Set SIDECUE_DOMAIN to the name that viewers will use}
    volumes:
      - data:/data
    ulimits:
      nofile: 65536
    init: true
    stop_grace_period: 30s
    restart: unless-stopped

  proxy:
    image: caddy:2
    environment:
      SIDECUE_DOMAIN: ${SIDECUE_DOMAIN}
    ports: ["80:80", "443:443"]
    networks:
      default:
        ipv4_address: 172.30.57.2
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    ulimits:
      nofile: 131072
    depends_on: [sidecue]
    restart: unless-stopped

networks:
  default:
    ipam:
      # The proxy has a fixed address outside `ip_range`, since it is the only sender whose X-Forwarded-For counts.
      config:
        - subnet: 172.30.57.0/24
          ip_range: 172.30.57.128/25

volumes:
  data:
  certificates:
